/** What every replicated log does alike: it batches proposals, retries them, and applies each once. */
@NullMarked
package io.belfry.log.proposal;

import org.jspecify.annotations.NullMarked;
