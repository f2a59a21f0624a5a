<?php
$n1 = 3;

function helper2a($i3, $f4, $x5, $i6) {
    global $n1;
    $u7 = true;
    $u8 = &$u7;
    $u8 += $f4;
    $u7 = -2147483648;
    $u7 = [false, true, true, false][2] && true;
    return [2.0, 0.5, 0.0, -1.0][$i3 & 3];
}

function helper2b($i3, $f4, $x5, $i6) {
    if (!([false, false, false, false][1] && (255 ^ -1) >= 0) && $i3 === 6) {
        return $f4 + [9007199254740993, true, null, -1][$i6 & 3];
    }
    $f4 *= $x5;
    if ($i3 === 4) {
        $f9 = &$f4;
        $f9 -= $i6;
    }
    return $f4 + ($i3 - $i3);
}

if (true) {
    function hot10($i11, $a12, $limit30 = 30) {
        $seen = [0, 0, 0, 0];
        global $n1;
        $v14 = $i11 * $i11;
        $c20 = function ($i15, $f16, $x17, $i18) {
            $m19 = ['12' => false, 'ab' => 64];
            $m19 = [$i15];
            return [7.75, 0.1, -2.0, 0.25][$i15 & 3];
        };
        $m21 = [];
        $i22 = 0;
        while ($i22 < $limit30) {
            $a12[$i22 & 3] /= 1;
            $c20 = function ($i23, $f24, $x25, $i26) use (&$a12, &$m21, $i22) {
                global $n1;
                $f27 = 0.25;
                $m21 += ['ab' => null, 'b' => true, 'a' => ' 4'];
                $m21 = [$i26 - $i23, '12' => $i22];
                $f27 /= 3;
                return $f24 - [PHP_INT_MAX, '-2', ' 4', 2][$i23 & 3];
            };
            $c20 = $c20;
            try {
                foreach ([$i22 == 24 ? (throw new Exception('thrown', $i22)) : $f13 ?? 3.0, $f13 ?? 3.0, -1.0, $n1] as $i29 => $u28) {
                    $m21[$i22 % 6] = [true, false, false, false][$i22 & 3];
                    $m21 += ['12' => 9223372036854775802];
                    if (is_bool($v14)) {
                    } else {
                        if ($i11 >= 6) {
                            $a12[$i11 & 3] = &$u28;
                        }
                    }
                    ++$seen[$n1 & 3];
                }
            } catch (Throwable) {
                ++$seen[($n1 * 0) & 3];
            }
            $i22++;
        }
        return [$m21, $seen];
    }
}
for ($round = 0; $round < 8; $round++) {
    echo serialize(hot10($round, [$round, $round, null, $round])), "\n";
}
if (true) {
    function hot31($i32, $c33, $limit39 = 5) {
        $seen = 0;
        $a34 = [8, null, null, true];
        $m35 = [];
        $v36 = [];
        $f37 = 0.5;
        for ($i38 = 0; $i38 < $limit39; $i38++) {
            $seen += $c33($i32, $f37, ($m35[$i32 != 4 ? '12' : 0] ?? -9223372036854775738) + -2, $i38);
            $v36 = [$f37 / 2, 'x y' => $m35[$i38 & 3] ?? false, $i38 % 6 => $i32];
            $v36 += [null, '1', '0'];
            $seen += $m35['Zz'] ?? null;
            $c33($i32, $f37, $i32, [31, 1, 8, -2][2]);
            if ($i32 === 7) {
                unset($m35[$i32 % 6]);
            }
            $v36 = ($i38 + 7 == 0) + $f37;
        }
        return [$a34, $m35, $v36, $f37, $seen];
    }
}
for ($round = 0; $round < 33; $round++) {
    echo serialize(hot31($round >> 2, $round % 7 > 5 ? 'helper2a' : 'helper2a')), "\n";
}
if (true) {
    function hot40($i41, $c42, $x43) {
        $seen = 0;
        global $n1;
        $f44 = 7.75;
        $n45 = 0;
        $a46 = [null, 1e+308, NAN, 100];
        $m47 = [0 => false, 2 => true, 3 => '0'];
        $v48 = [];
        $i49 = 0;
        while ($i49++ < 10) {
            $f44 = $c42($i49, -2.0 - $i49, -3, $i49);
            $c42 = $c42;
            if ($i49 === 8) {
                $n1 = 0 * $i49 - ($i41 + $i41);
                return [$x43, $m47, $a46, $seen];
            }
            try {
                $n1 = ($i41 >> (5 - $i41)) % ($i41 - 5);
                $n1 = intdiv(0, $i49 - 8);
            } catch (Throwable $e50) {
                $n51 = $e50->getCode();
                $n52 = $n1;
                $n1 = ($i49 | ($i49 | $i41)) * $i49;
                $n1 = $n52;
                $v48 = $i41 - $i49 - $i49;
                $n45 += 0 - 3 + 31;
                $a46[$i41 & 3] = &$a46[$i49 & 3];
                $seen = ($seen * 31 + $v48) & 268435455;
                $seen = ($seen * 31 + $n51) & 268435455;
            }
            try {
                $f44 += $f44 / ($i49 - 7) + ($i49 >= 6 ? [] : 0);
            } catch (Exception) {
                $n1 ^= $i41;
                $seen = ($seen * 31 + $i41) & 268435455;
            } catch (Throwable) {
                $seen = ($seen * 31 + ($i41 - ($i41 + -3))) & 268435455;
            }
            $seen = ($seen * 31 + $n1) & 268435455;
        }
        return [$x43, $f44, $n1, $seen];
    }
}
for ($round = 0; $round < 14; $round++) {
    echo serialize(hot40($round, $round >= 8 ? 'helper2b' : ['helper2b', 'helper2b', 'helper2b', 'helper2b'][$round & 3], $round ?: $round)), "\n";
}
