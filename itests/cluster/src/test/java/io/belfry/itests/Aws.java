package io.belfry.itests;

import io.belfry.cluster.HttpAccess;
import io.belfry.cluster.KarafNode;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The AWS SDK's clients for one node. They are told everything, so they look nothing up, and they never retry. */
final class Aws {
    private Aws() {}

    static SqsClient sqs(KarafNode node) {
        return aimed(SqsClient.builder(), node.http());
    }

    static SnsClient sns(KarafNode node) {
        return aimed(SnsClient.builder(), node.http());
    }

    private static <B extends AwsClientBuilder<B, C>, C> C aimed(B builder, HttpAccess access) {
        return builder.endpointOverride(access.endpoint())
                .region(Region.of(access.region()))
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(access.keyId(), access.secret())))
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
    }
}
