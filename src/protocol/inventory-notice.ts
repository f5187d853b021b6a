/** How far back a report counts the guard's stops. */
export const stopDays = 30;

/** What members are told, wherever they are told. */
export const inventoryNotice =
  "Signed-in machines report their name, their skills (name, source, digest, status, last use, licence, signer, capabilities and the name of the project's folder), their agents, whether the guard is on, and how often it stopped a call. They never send prompts, file contents or command lines.";
