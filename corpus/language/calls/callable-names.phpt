--TEST--
is_callable with all its arguments
--FILE--
<?php
class Tool { function use() {} function __invoke() {} }
foreach (['strlen', 'gone', ['Tool', 'use'], [new Tool, 'use'], new Tool, new stdClass, 1, null, [1, 2], 1.5] as $value) {
  echo (int) is_callable($value), (int) is_callable($value, true, $name), " $name\n";
}
--EXPECT--
11 strlen
01 gone
01 Tool::use
11 Tool::use
11 Tool::__invoke
00 stdClass::__invoke
00 1
00 
00 Array
00 1.5
