--TEST--
Builtins that give back the very list that a loop by reference is going over
--FILE--
<?php
foreach ([
  'values' => fn($l) => array_values($l), 'merge' => fn($l) => array_merge($l), 'merge after' => fn($l) => array_merge($l, []), 'merge before' => fn($l) => array_merge([], $l),
  'slice' => fn($l) => array_slice($l, 0), 'long slice' => fn($l) => array_slice($l, 0, 9, true), 'pad' => fn($l) => array_pad($l, 1, 0), 'union' => fn($l) => $l + [], 'union before' => fn($l) => [] + $l,
  'replace' => fn($l) => array_replace($l), 'spread' => fn($l) => [...$l], 'map' => fn($l) => array_map(null, $l), 'diff' => fn($l) => array_diff($l, []), 'filter' => fn($l) => array_filter($l), 'reverse' => fn($l) => array_reverse($l),
] as $name => $copy) {
  $list = [1, 2]; $copies = [];
  foreach ($list as &$value) { $value *= 10; $copies[] = $copy($list); }
  unset($value);
  echo $name, " ", json_encode($copies), "\n";
}
--EXPECT--
values [[10,20],[10,20]]
merge [[10,2],[10,20]]
merge after [[10,20],[10,20]]
merge before [[10,20],[10,20]]
slice [[10,2],[10,20]]
long slice [[10,2],[10,20]]
pad [[10,20],[10,20]]
union [[10,2],[10,20]]
union before [[10,2],[10,20]]
replace [[10,2],[10,20]]
spread [[10,2],[10,20]]
map [[10,20],[10,20]]
diff [[10,20],[10,20]]
filter [[10,2],[10,20]]
reverse [[2,10],[20,10]]
