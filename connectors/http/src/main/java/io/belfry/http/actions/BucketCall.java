package io.belfry.http.actions;

import java.nio.ByteBuffer;

/**
 * A request to {@code /BUCKET?notification}.
 *
 * @param id the value of {@code notification}, which narrows a GET or DELETE to one binding; mostly empty
 */
public record BucketCall(String bucket, String id, ByteBuffer body) {}
