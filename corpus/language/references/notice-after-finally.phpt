--TEST--
The notice for returning a value by reference comes after finally
--FILE--
<?php
function &f() { try { return 1 + strlen('a'); } finally { echo "finally\n"; } }
f();
--EXPECTF--
finally

Notice: Only variable references should be returned by reference in %s on line 2
