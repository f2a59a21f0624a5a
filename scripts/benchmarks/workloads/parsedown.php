<?php
require 'Parsedown/autoload.php';

for ($round = 0; $round < 200; $round++) {
    echo (new Parsedown())->text("# Part $round\n\n- *a* **b** `c`\n- [d](/e$round)\n\n> f\n\n|g|h|\n|-|-|\n|1|2|"), "\n";
}
