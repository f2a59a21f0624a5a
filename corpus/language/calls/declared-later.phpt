--TEST--
An argument is checked at run time if its function comes later in the file
--FILE--
<?php
try {
    later($list[]);
} catch (Error $e) {
    echo $e->getMessage(), "\n";
}
function later($value) {}
--EXPECT--
Cannot use [] for reading
