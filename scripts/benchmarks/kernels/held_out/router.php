<?php
// Splits paths, and walks a tree of routes with parameters.
final class Router {
    private array $tree = ["children" => []];

    public function add(string $pattern, string $handler): void {
        $node = &$this->tree;
        foreach (explode("/", trim($pattern, "/")) as $part) {
            $key = $part[0] === ":" ? "*" : $part;
            $node["children"][$key] ??= ["children" => [], "parameter" => substr($part, 1)];
            $node = &$node["children"][$key];
        }
        $node["handler"] = $handler;
    }

    public function find(string $path): ?array {
        $node = $this->tree;
        $parameters = [];
        foreach (explode("/", trim($path, "/")) as $part) {
            if (isset($node["children"][$part])) {
                $node = $node["children"][$part];
            } elseif (isset($node["children"]["*"])) {
                $node = $node["children"]["*"];
                $parameters[$node["parameter"]] = $part;
            } else {
                return null;
            }
        }
        return isset($node["handler"]) ? [$node["handler"], $parameters] : null;
    }
}

$router = new Router();
$resources = ["users", "orders", "products", "reviews", "carts"];
foreach ($resources as $resource) {
    $router->add("/api/$resource", "list $resource");
    $router->add("/api/$resource/:id", "show $resource");
    $router->add("/api/$resource/:id/notes/:note", "note of $resource");
}
$endings = ["", "/17", "/204/notes/9", "/5/missing"];
$score = 0;
for ($request = 0; $request < 500000; $request++) {
    $found = $router->find("/api/" . $resources[$request % 5] . $endings[$request % 4]);
    if ($found === null) continue;
    [$handler, $parameters] = $found;
    $score += strlen($handler) + (int) ($parameters["id"] ?? 0);
}
echo $score, "\n";
