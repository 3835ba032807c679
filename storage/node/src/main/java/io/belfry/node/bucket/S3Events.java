package io.belfry.node.bucket;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The event names of AWS, Ceph and MinIO. Settings written for those name many that cannot happen to a tree, and so never match. */
final class S3Events {
    static final List<String> CREATED = List.of("s3:ObjectCreated:*", "s3:ObjectCreated:Put");
    static final List<String> REMOVED = List.of("s3:ObjectRemoved:*", "s3:ObjectRemoved:Delete");

    private static final Set<String> SINGLE =
            Set.of("s3:ReducedRedundancyLostObject", "s3:LifecycleTransition", "s3:IntelligentTiering");

    /** Each family has {@code *} too. */
    private static final Map<String, String> FAMILIES = Map.ofEntries(
            Map.entry(
                    "s3:ObjectCreated",
                    "Put Post Copy CompleteMultipartUpload PutRetention PutLegalHold PutTagging DeleteTagging"),
            Map.entry("s3:ObjectRemoved", "Delete DeleteMarkerCreated DeleteAllVersions NoOP"),
            Map.entry("s3:ObjectAccessed", "Get GetRetention GetLegalHold Head Attributes"),
            Map.entry("s3:ObjectAcl", "Put"),
            Map.entry("s3:ObjectAnnotation", "Put Delete"),
            Map.entry("s3:ObjectRetention", "Put"),
            Map.entry("s3:ObjectTagging", "Put Delete"),
            Map.entry("s3:ObjectRestore", "Post Completed Delete"),
            Map.entry("s3:ObjectSynced", "Create Delete DeletionMarkerCreated"),
            Map.entry("s3:ObjectTransition", "Failed Complete"),
            Map.entry("s3:ObjectLifecycle", "*"),
            Map.entry(
                    "s3:ObjectLifecycle:Expiration",
                    "Current Noncurrent NonCurrent DeleteMarker AbortMPU AbortMultipartUpload"),
            Map.entry("s3:ObjectLifecycle:Transition", "Current Noncurrent NonCurrent"),
            Map.entry("s3:LifecycleExpiration", "Delete DeleteMarkerCreated"),
            Map.entry("s3:LifecycleDelMarkerExpiration", "Delete"),
            Map.entry(
                    "s3:Replication",
                    "Create Delete DeletionMarkerCreated OperationFailedReplication OperationNotTracked "
                            + "OperationCompletedReplication OperationMissedThreshold OperationReplicatedAfterThreshold"),
            Map.entry("s3:Scanner", "ManyVersions LargeVersions BigPrefix"),
            Map.entry("s3:BucketCreated", "*"),
            Map.entry("s3:BucketRemoved", "*"));

    private S3Events() {}

    static boolean exists(String event) {
        int colon = event.lastIndexOf(':');
        String members = FAMILIES.get(event.substring(0, Math.max(0, colon)));
        return SINGLE.contains(event)
                || (members != null && List.of(("* " + members).split(" ", -1)).contains(event.substring(colon + 1)));
    }
}
