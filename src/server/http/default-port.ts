export const defaultPort = 7480;
