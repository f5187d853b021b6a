import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/table.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/client.ts';
import { keepFocusOnPage } from './components/keep-focus.ts';
import { router } from './shell/router.tsx';
import { applyTheme, savedTheme } from './shell/theme.tsx';

applyTheme(savedTheme());
keepFocusOnPage();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
