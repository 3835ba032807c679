/** Buckets, which turn the commits to a tree into S3 event records in topics. */
@NullMarked
package io.belfry.node.bucket;

import org.jspecify.annotations.NullMarked;
