import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/popups.css';
import './styles/transcript.css';
import './styles/call.css';
import './styles/markdown.css';
import './styles/streaming.css';
import './styles/highlight.css';
import './styles/composer.css';
import './styles/screens.css';
import { render } from 'preact';
import { App } from './app.tsx';
import { keepSelectionAcrossRenders } from './selection.ts';
import { post } from './store.ts';

keepSelectionAcrossRenders();
render(<App />, document.body);
post({ type: 'ready' });
