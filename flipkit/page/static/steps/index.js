// The steps of a game, by name. A step says what is shown and what a click does, through these members:
//   prompt()         what to do, and what a click does
//   states()         the board that is shown
//   click(node, how) `how` has `isBackward`, and a `notch`: the state that was clicked on a slider's track, or typed
//   main()           the words and the action of the main button
// and, where it has them:
//   marks()          a function from a node to its marks
//   status(), isWon()  the line beside the buttons, and whether it tells of a win
//   second(), third()  other buttons, or false
//   direction()      the words for the box that turns clicks backward, or false
//   moveAt(node, how)  the move to show while a node is pointed at, or null
//   take(board, fields)  takes a whole board, as states or text
//   check()          throws if what is shown has not been taken in, so that it is neither left nor saved
//   show()           draws the step's own controls
//   isEdited()       whether a click changes a light
//   hidesLinks       whether the arrows between switches and lights are left out

import { game } from "../game.js";
import answer from "./answer.js";
import board from "./board.js";
import goal from "./goal.js";
import practice from "./practice.js";
import puzzle from "./puzzle.js";
import teach from "./teach.js";

const STEPS = { puzzle, goal, board, teach, answer, practice };

export const step = () => STEPS[game.step];
