import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/table.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/client.ts';
import { keepFocusOnPage } from './components/keep-focus.ts';
import { prepareFirstPage, router } from './shell/router.tsx';
import { applyTheme, savedTheme } from './shell/theme.tsx';

/** On a slow connection, the page shows that it is loading after this long. */
const longestBlankMs = 200;

applyTheme(savedTheme());
keepFocusOnPage();

void Promise.race([prepareFirstPage(), new Promise((resolve) => setTimeout(resolve, longestBlankMs))]).finally(() =>
  // So that the page asks for its data before the browser lays it out, and not after.
  flushSync(draw),
);

function draw(): void {
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </StrictMode>,
  );
}
