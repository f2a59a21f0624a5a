--TEST--
An object that __get makes to be written through is freed after the write
--FILE--
<?php
class A { function __get($name) { return new stdClass(); } }
$a = new A();
for ($i = 0; $i < 3; $i++) { $a->b->c = $i; var_dump(spl_object_id(new stdClass())); }
--EXPECT--
int(2)
int(2)
int(2)
