--TEST--
Literals with known keys, and tables whose last entries go
--FILE--
<?php
function fails(int $i) { return $i === 150 ? throw new Exception('half made') : $i; }
$shared = 0;
for ($i = 0; $i < 200; $i++) {
    try {
        $row = ['id' => $i, '7' => "seven $i", 'fixed' => [1], 'shared' => &$shared, 'last' => fails($i)];
    } catch (Exception $exception) {
        echo $exception->getMessage(), "\n";
    }
    $row['fixed'][] = $row['shared']++;
    $row[] = $row['none']['deeper'] ?? 'next';
    $twice = ['key' => &$shared, 'key' => $i];
    $list = [0 => $i, 1 => -$i];
}
echo json_encode([$row, $twice, $list, $shared]), "\n";

end($row);
next($row);
unset($row[8], $row['last']);
$row['added'] = 1;
var_dump(key($row), array_pop($row), array_key_last($row));
--EXPECT--
half made
[{"id":199,"7":"seven 199","fixed":[1,199],"shared":200,"last":199,"8":"next"},{"key":199},[199,-199],200]
string(5) "added"
int(1)
string(6) "shared"
