--TEST--
An uncaught exception with a cause and its own text
--FILE--
<?php
class Odd extends Exception { function __toString() { return "odd"; } }
function f() { try { throw new Odd("inner"); } finally { throw new TypeError("outer"); } }
f();
--EXPECTF--
Fatal error: Uncaught Odd: inner in %s:3
Stack trace:
#0 %s(4): f()
#1 {main}

Next TypeError: outer in %s:3
Stack trace:
#0 %s(4): f()
#1 {main}
  thrown in %s on line 3
