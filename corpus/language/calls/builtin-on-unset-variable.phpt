--TEST--
A builtin's only argument is not set
--FILE--
<?php
foreach ([1, 2] as $round) {
    var_dump(is_int($missing), is_string($missing), is_array($missing));
}
--EXPECTF--

Warning: Undefined variable $missing in %s on line 3

Warning: Undefined variable $missing in %s on line 3

Warning: Undefined variable $missing in %s on line 3
bool(false)
bool(false)
bool(false)

Warning: Undefined variable $missing in %s on line 3

Warning: Undefined variable $missing in %s on line 3

Warning: Undefined variable $missing in %s on line 3
bool(false)
bool(false)
bool(false)
