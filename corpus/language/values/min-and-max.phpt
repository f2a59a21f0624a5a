--TEST--
min and max on ties and NAN, called directly, by name and with an array
--FILE--
<?php
$pairs = [[NAN, 0], [0, NAN], [NAN, 1.5], [1.5, NAN], [0, 0.0], [0.0, -0.0], ["1", 1], [NAN, "a"], ["a", NAN]];
[$greatest, $least] = ['max', 'min'];
foreach ($pairs as [$a, $b]) {
    $results = [max($a, $b), $greatest($a, $b), max([$a, $b]), min($a, $b), $least($a, $b), min([$a, $b])];
    foreach ($results as $result) {
        echo var_export($result, true), ';';
    }
    echo "\n";
}
--EXPECT--
0;NAN;NAN;0;NAN;0;
NAN;0;0;NAN;0;NAN;
1.5;NAN;NAN;1.5;NAN;1.5;
NAN;1.5;1.5;NAN;1.5;NAN;
0;0;0;0.0;0;0;
0.0;0.0;0.0;-0.0;0.0;0.0;
'1';'1';'1';1;'1';'1';
NAN;'a';NAN;'a';NAN;'a';
'a';NAN;'a';NAN;'a';NAN;
