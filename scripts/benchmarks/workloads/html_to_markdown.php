<?php
require 'League/HTMLToMarkdown/autoload.php';

$converter = new League\HTMLToMarkdown\HtmlConverter();
for ($round = 0; $round < 100; $round++) {
    echo $converter->convert("<h2>Part $round</h2><ol><li><em>a_b</em></li><li><a href='/c'>d</a></li></ol><pre>e</pre>"), "\n";
}
