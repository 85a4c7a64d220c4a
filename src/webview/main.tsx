import { render } from 'preact';
import '@vscode/codicons/dist/codicon.css';

render(<main>Pannier</main>, document.body);
