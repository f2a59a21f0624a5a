--TEST--
Arguments of calls that are resolved late
--FILE--
<?php
class Sink { function byRef(&$a) { $a = 1; } function byValue($a) { var_dump($a); } }
$sink = new Sink;
$sink->byRef($list[]); $sink->byRef($list[][]); $sink->byRef($list['k']); echo json_encode($list), "\n";
try { $sink->byValue($list[]); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $sink->byRef([1][0]); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $sink->byRef(1); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $sink->byRef($x = 1); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $sink->byRef($none->a); } catch (Error $e) { echo $e->getMessage(), "\n"; }
$sink->byValue($none->a); $sink->byValue($none[1][2]); $sink->byRef(new stdClass); $sink->byRef(strtoupper("a"));
$text = "abc";
try { $sink->byRef($text[0]); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
{"0":1,"1":[1],"k":1}
Cannot use [] for reading
Cannot use temporary expression in write context
Sink::byRef(): Argument #1 ($a) could not be passed by reference
Sink::byRef(): Argument #1 ($a) could not be passed by reference
Attempt to modify property "a" on null

Warning: Undefined variable $none in %s on line 10

Warning: Attempt to read property "a" on null in %s on line 10
NULL

Warning: Undefined variable $none in %s on line 10

Warning: Trying to access array offset on null in %s on line 10

Warning: Trying to access array offset on null in %s on line 10
NULL

Notice: Only variables should be passed by reference in %s on line 10

Notice: Only variables should be passed by reference in %s on line 10
Cannot create references to/from string offsets
