--TEST--
Appends and writes to arrays that are full, shared, or no longer packed
--FILE--
<?php
$list = [];
$kept = [];
$grid = [[0, 0], [0, 0]];
for ($i = 0; $i < 300; $i++) {
    $before = $grid;
    $grid[$i & 1][$i >> 1 & 1] += $i;
    $list[] = [$i, 'sum' => $before[0][0], $i % 3 => count($list)];
    if ($i % 50 == 49) $kept[] = $list;
    if ($i == 260) unset($list[3]);
}
echo md5(serialize([$list, $kept, $grid, $before])), "\n";
--EXPECT--
67727f48c60d580b185a43e1428ef542
