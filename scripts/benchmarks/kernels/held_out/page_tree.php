<?php
// Builds a tree of elements, and renders it as escaped HTML.
abstract class Node { abstract public function render(int $depth): string; }
final class Text extends Node {
    public function __construct(private string $text) {}
    public function render(int $depth): string {
        return str_replace(["&", "<"], ["&amp;", "&lt;"], $this->text);
    }
}
final class Element extends Node {
    private array $children = [];
    public function __construct(private string $tag, private array $attributes = []) {}
    public function add(Node $child): static {
        $this->children[] = $child;
        return $this;
    }
    public function render(int $depth): string {
        $html = "<" . $this->tag;
        foreach ($this->attributes as $name => $value) $html .= " $name=\"$value\"";
        $html .= ">";
        foreach ($this->children as $child) $html .= $child->render($depth + 1);
        return $html . "</{$this->tag}>" . ($depth < 2 ? "\n" : "");
    }
}

$bytes = 0;
for ($page = 0; $page < 3000; $page++) {
    $table = new Element("table", ["id" => "page-$page"]);
    for ($row = 0; $row < 20; $row++) {
        $line = new Element("tr", ["class" => $row % 2 ? "odd" : "even"]);
        foreach (["Smith & sons", "item $row", "in stock"] as $cell) $line->add((new Element("td"))->add(new Text($cell)));
        $table->add($line);
    }
    $bytes += strlen($table->render(0));
}
echo $bytes, "\n";
