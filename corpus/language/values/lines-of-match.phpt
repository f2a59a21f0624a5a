--TEST--
The line of an unhandled match
--FILE--
<?php
function f($x) { try { $r = match ($x) {
    1.5 => 0,
    2.5 => 1,
}; } catch (Throwable $e) { echo $e->getLine(), "\n"; } }
f(7.75);
function f2($x) { try { $r = match ($x) {
    1 => 0,
    2 => 1,
}; } catch (Throwable $e) { echo $e->getLine(), "\n"; } }
f2(7);
function f3($x) { try { $r = match ($x) {
    1 => 0,
    $x + 1,
    $x . "a" => 1,
}; } catch (Throwable $e) { echo $e->getLine(), "\n"; } }
f3(7);
--EXPECT--
4
7
15
