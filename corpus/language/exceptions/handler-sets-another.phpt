--TEST--
A handler that sets another and throws
--FILE--
<?php
set_exception_handler(function ($e) { echo "handled\n"; set_exception_handler(fn() => print "next\n"); throw $e; });
throw new Exception("boom");
--EXPECT--
handled
next
