package io.belfry.itests.spring;

import io.awspring.cloud.sqs.annotation.SqsListener;
import io.awspring.cloud.sqs.operations.SqsTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.messaging.support.MessageBuilder;

/** Sends as many jobs as it is told, singly, delayed, in batches and in order, and notes each that it works off in the file {@code DONE}. */
@SpringBootApplication(proxyBeanMethods = false)
public class Jobs {
    private static final int BATCH = 10;

    /** A job. */
    public record Job(int number) {}

    /** Sends the jobs, and goes on working. */
    public static void main(String[] arguments) {
        SqsTemplate sqs = SpringApplication.run(Jobs.class).getBean(SqsTemplate.class);
        for (int first = 0; first < Integer.parseInt(arguments[0]); first += BATCH) {
            var jobs = IntStream.range(first, first + BATCH).mapToObj(Job::new);
            switch (first / BATCH % 4) {
                case 0 -> jobs.forEach(job -> sqs.send("spring", job));
                case 1 ->
                    jobs.forEach(job ->
                            sqs.send(to -> to.queue("spring").payload(job).delaySeconds(2)));
                case 2 ->
                    jobs.forEach(job -> sqs.send(
                            to -> to.queue("spring.fifo").payload(job).messageGroupId("g" + job.number() % 3)));
                default ->
                    sqs.sendMany(
                            "spring",
                            jobs.map(job -> MessageBuilder.withPayload(job).build())
                                    .toList());
            }
        }
    }

    @SqsListener("spring")
    void work(Job job) throws IOException {
        Files.writeString(Path.of(System.getenv("DONE")), job.number() + "\n", StandardOpenOption.APPEND);
    }

    @SqsListener("spring.fifo")
    void workInOrder(Job job) throws IOException {
        work(job);
    }
}
