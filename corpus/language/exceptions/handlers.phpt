--TEST--
Handlers of uncaught exceptions
--FILE--
<?php
set_exception_handler(function ($e) { echo "first\n"; });
set_exception_handler(function ($e) { echo "second ", $e->getMessage(), "\n"; throw new Error("again"); });
throw new Exception("boom");
--EXPECTF--
second boom

Fatal error: Uncaught Error: again in %s:3
Stack trace:
#0 [internal function]: {closure:%s:3}(Object(Exception))
#1 {main}
  thrown in %s on line 3
