/** The results as a table, as JSON, and as a page with a chart. */
@NullMarked
package io.belfry.bench.report;

import org.jspecify.annotations.NullMarked;
