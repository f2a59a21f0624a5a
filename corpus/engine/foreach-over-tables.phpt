--TEST--
foreach over tables with gaps and both kinds of key
--FILE--
<?php
$table = [];
$log = '';
for ($i = 0; $i < 120; $i++) {
    $table[$i % 4 ? "k$i" : $i] = $i % 7 ? $i : "v$i";
    if ($i % 3 == 0) unset($table['k' . ($i - 2)]);
    foreach ($i == 100 ? [1, 2] : $table as $key => $value) $log = md5("$log $key $value");
}
echo $log, "\n";
--EXPECT--
a15a64a8429b4beac2e560e8d96198d6
