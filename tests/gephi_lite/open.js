// Prints a GEXF or GraphML file as graphology's JSON. Unlike Gephi Lite, it forgives nothing.
const fs = require("fs");
const Graph = require("graphology");

const file = process.argv[2];
const parser = require(`graphology-${file.split(".").pop()}`);
console.log(JSON.stringify(parser.parse(Graph, fs.readFileSync(file, "utf8")).export()));
