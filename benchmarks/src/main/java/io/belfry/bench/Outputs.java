package io.belfry.bench;

import io.belfry.bench.report.FiguresPage;
import java.nio.file.Path;
import java.util.Optional;

/** The files that get the results. */
record Outputs(Optional<Path> json, Optional<Path> chart, Optional<FiguresPage> page) {}
