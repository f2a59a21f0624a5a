--TEST--
call_user_func leaves no frame, and passes by value
--FILE--
<?php
function fail($a) { throw new Exception; }
function change(&$a) { $a++; }
function typed(int $a) {}
try { call_user_func('fail', 1); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
try { call_user_func_array('fail', [2]); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
try { $f = 'call_user_func'; $f('fail', 3); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
try { call_user_func('typed', 'x'); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { call_user_func('typed'); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { call_user_func('gone'); } catch (Error $e) { echo $e->getMessage(), $e->getTraceAsString(), "\n"; }
try { call_user_func_array('typed', 1); } catch (Error $e) { echo $e->getMessage(), $e->getTraceAsString(), "\n"; }
$n = 1; call_user_func('change', $n); call_user_func_array('change', [$n]); call_user_func_array('change', [&$n]); echo $n, "\n";
function own() { try { $f = 'func_get_args'; $f(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
  try { array_map('func_get_arg', [0]); } catch (Error $e) { echo $e->getMessage(), "\n"; }
  try { call_user_func('func_num_args'); } catch (Error $e) { echo $e->getMessage(), "\n"; } }
own(1);
--EXPECTF--
#0 %s(5): fail(1)
#1 {main}
#0 %s(6): fail(2)
#1 {main}
#0 [internal function]: fail(3)
#1 %s(7): call_user_func('fail', 3)
#2 {main}
typed(): Argument #1 ($a) must be of type int, string given, called in %s on line 8
Too few arguments to function typed(), 0 passed in %s on line 9 and exactly 1 expected
call_user_func(): Argument #1 ($callback) must be a valid callback, function "gone" not found or invalid function name#0 {main}
call_user_func_array(): Argument #2 ($args) must be of type array, int given#0 {main}

Warning: change(): Argument #1 ($a) must be passed by reference, value given in %s on line 12

Warning: change(): Argument #1 ($a) must be passed by reference, value given in %s on line 12
2
Cannot call func_get_args() dynamically
Cannot call func_get_arg() dynamically
