<?php
for ($i = 0; $i < 100; $i++) { $a = $i | ($i | 8); }
var_dump($a);
