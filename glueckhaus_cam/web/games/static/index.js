// Draws a position of each game on its card.

import { drawPicture } from "./board.js";

for (const board of document.querySelectorAll("[data-view]")) drawPicture(board, JSON.parse(board.dataset.view));
