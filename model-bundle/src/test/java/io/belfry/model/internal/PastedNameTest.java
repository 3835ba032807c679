package io.belfry.model.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PastedNameTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                " jobs\n",
                "https://sqs.eu-west-1.amazonaws.com/123456789012/jobs",
                "http://localhost:8181/000000000000/jobs/ ",
                "localhost:9324/queue/jobs?Action=ReceiveMessage&From=a/b",
                "arn:aws:sqs:eu-west-1:123456789012:jobs",
                "arn:aws-cn:sns:default::jobs",
                "arn:minio:sqs::1:jobs"
            })
    void everyFormGivesTheName(String pasted) {
        assertThat(PastedName.in(pasted)).isEqualTo("jobs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"arn:aws:lambda:eu-west-1:1:jobs", "arn:aws:sns:eu-west-1:1:orders:jobs"})
    void theArnOfAnythingElseIsNotTakenForOne(String pasted) {
        assertThat(PastedName.in(pasted)).isEqualTo(pasted);
    }
}
