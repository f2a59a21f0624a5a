--TEST--
What was passed stays, whatever becomes of a variadic parameter
--FILE--
<?php
function f($a, int ...$rest) { $rest[0] = 'changed'; $rest[] = 9; echo json_encode(func_get_args()), func_num_args(), "\n"; }
f(1); f(1, '2', 3);
function g(...$all) { $all = null; throw new Exception(); }
try { g(1, 2); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
--EXPECTF--
[1]1
[1,2,3]3
#0 %s(5): g(1, 2)
#1 {main}
