--TEST--
The arguments before a missing one are checked on their parameters' lines
--FILE--
<?php
class Text { function __toString() { global $early; throw $early ?? new Exception(); } } function f(
    string $a,
    int $b,
    $c
) {}
function attempt(...$given) {
    try {
        f(...$given);
    } catch (Throwable $e) {
        echo get_class($e), ' on line ', $e->getLine(), ', from ';
        echo implode(' ', array_column($e->getTrace(), 'line')), "\n";
    }
}
set_error_handler(function ($level, $message, $file, $line) { echo "$message on line $line\n"; });
attempt('a', 1.5);
attempt('a', 'b');
attempt(new Text());
$early = new Error();
attempt(new Text());
--EXPECT--
Implicit conversion from float 1.5 to int loses precision on line 4
ArgumentCountError on line 5, from 9 16
TypeError on line 4, from 9 17
Exception on line 2, from 3 9 18
Error on line 19, from 
