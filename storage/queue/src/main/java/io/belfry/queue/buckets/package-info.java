/** Buckets, their bindings, and the S3 event records that a commit comes to. */
@NullMarked
package io.belfry.queue.buckets;

import org.jspecify.annotations.NullMarked;
