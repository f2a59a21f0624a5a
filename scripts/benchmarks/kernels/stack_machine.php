<?php
// Many-way branches: an interpreter for a stack machine, which sums squares modulo a prime.
const PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MULTIPLY = 4, MODULO = 5, JUMP_IF_LESS = 6, HALT = 7;

function execute(array $code): int {
    $memory = [0, 0];
    $stack = array_fill(0, 8, 0);
    $top = $pc = 0;
    while (true) {
        switch ($code[$pc++]) {
            case PUSH: $stack[$top++] = $code[$pc++]; break;
            case LOAD: $stack[$top++] = $memory[$code[$pc++]]; break;
            case STORE: $memory[$code[$pc++]] = $stack[--$top]; break;
            case ADD: $top--; $stack[$top - 1] += $stack[$top]; break;
            case MULTIPLY: $top--; $stack[$top - 1] *= $stack[$top]; break;
            case MODULO: $top--; $stack[$top - 1] %= $stack[$top]; break;
            case JUMP_IF_LESS:
                $top -= 2;
                $pc = $stack[$top] < $stack[$top + 1] ? $code[$pc] : $pc + 1;
                break;
            case HALT: return $memory[1];
        }
    }
}

echo execute([LOAD, 0, LOAD, 0, MULTIPLY, LOAD, 1, ADD, PUSH, 1000003, MODULO, STORE, 1,
              LOAD, 0, PUSH, 1, ADD, STORE, 0, LOAD, 0, PUSH, 500000, JUMP_IF_LESS, 0, HALT]), "\n";
