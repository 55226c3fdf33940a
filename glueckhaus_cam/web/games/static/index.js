// Draws each game's opening position on its card.

import { drawPicture } from "./board.js";

for (const board of document.querySelectorAll("[data-view]")) drawPicture(board, JSON.parse(board.dataset.view));
