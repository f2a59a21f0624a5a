--TEST--
The array cursor is not moved by foreach
--FILE--
<?php
$list = [1, 2, 3]; foreach ($list as $v) echo current($list); foreach ($list as &$v) echo current($list); unset($v);
next($list); $copy = $list; $copy[] = 4; echo current($copy); unset($list[1]); echo current($list), "\n";
end($list); next($list); $list[] = 9; var_dump(current($list)); end($list); next($list); $other = $list; $other[] = 1; var_dump(current($other));
--EXPECT--
11111123
int(9)
int(1)
