<?php
function f($a) { for ($i = 0; $i < 100; $i++) { if (($a & 1) === 0) { continue; } return 0; } }
var_dump(f(0));
