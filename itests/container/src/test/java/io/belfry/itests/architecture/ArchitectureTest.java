package io.belfry.itests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between the modules point one way. A rule whose module is not on the class path fails. */
class ArchitectureTest {
    private static final JavaClasses BELFRY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.belfry");

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({
        "api, api",
        "spi, api",
        "model, api",
        "runtime, api",
        "dispatcher, api spi runtime",
        "impl, api spi model runtime dispatcher",
        "provider.akka, api spi",
        "provider.hazelcast, api spi",
        "provider.amqp, api spi",
        "log, api spi runtime",
        "tree, api model runtime log.internal impl.internal",
        "topic, api model runtime log.internal impl.internal",
        "node, api spi model runtime log.internal tree topic impl.internal",
        "http, api model runtime web",
        "web, spi model",
        "events, api model runtime web",
        "push, api spi model topic.internal",
        "pusher.http, api spi model",
        "pusher.amqp, api spi",
        "pusher.kafka, api spi",
        "shell, api model",
        "monitor, api spi model web",
        "examples, api",
        "testkit, api spi model runtime dispatcher impl log tree topic node"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = Stream.of((module + " " + allowed).split(" ", -1))
                .map(name -> "io.belfry." + name + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.belfry..").and(not(resideInAnyPackage(packages))))
                .check(BELFRY);
    }

    @Test
    void treesAndTopicsKnowNoRaftAndTakeTheirTimeAndThreadsFromThePlatform() {
        noClasses()
                .that()
                .resideInAnyPackage("io.belfry.tree..", "io.belfry.topic..", "io.belfry.log.proposal..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.belfry.log.internal.raft..", "io.belfry.log.ratis..")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Thread.class, "start")
                .check(BELFRY);
    }

    @Test
    void healthAndTheMBeansNeedNothingOfTheWeb() {
        noClasses()
                .that()
                .resideInAPackage("io.belfry.monitor..")
                .and()
                .resideOutsideOfPackage("io.belfry.monitor.web..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.belfry.web..", "io.belfry.monitor.web..", "javax.servlet..")
                .check(BELFRY);
    }

    @Test
    void theApiNeedsOnlyTheJdkAndAnnotations() {
        classes()
                .that()
                .resideInAnyPackage("io.belfry.api..", "io.belfry.spi..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.belfry..", "java..", "javax.net.ssl..", "org.jspecify..", "org.osgi.annotation..")
                .check(BELFRY);
    }

    @Test
    void onlyTheModelParsesJson() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.belfry.model..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.fasterxml..", "tools.jackson..", "com.google.gson..", "org.json..", "*.json..")
                .check(BELFRY);
    }

    @ParameterizedTest
    @CsvSource({
        "provider.akka, akka",
        "provider.akka, scala",
        "provider.hazelcast, com.hazelcast",
        "*.amqp, com.rabbitmq",
        "pusher.kafka, org.apache.kafka",
        "pusher.http, org.apache.hc",
        "log, org.apache.ratis",
        "monitor.web, io.prometheus"
    })
    void onlyItsOwnModuleKnowsAnEngine(String module, String engine) {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.belfry." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(engine + "..")
                .check(BELFRY);
    }

    @Test
    void nothingUsesJavaSerialization() {
        noClasses()
                .should()
                .dependOnClassesThat(assignableTo(ObjectInput.class).or(assignableTo(ObjectOutput.class)))
                .check(BELFRY);
    }

    @Test
    void theCoreIsPlainJavaOutsideItsOsgiPackage() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.belfry.impl..",
                        "io.belfry.dispatcher..",
                        "io.belfry.model..",
                        "io.belfry.runtime..",
                        "io.belfry.log..",
                        "io.belfry.tree..",
                        "io.belfry.topic..",
                        "io.belfry.node..")
                .and()
                .resideOutsideOfPackage("io.belfry.*.osgi..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("org.osgi..", "org.apache.karaf..")
                        .and(not(resideInAnyPackage("org.osgi.annotation.."))))
                .check(BELFRY);
    }

    @Test
    void noStaticThreadLocalPinsAClassLoader() {
        noFields()
                .that()
                .areStatic()
                .should()
                .haveRawType(assignableTo(ThreadLocal.class))
                .check(BELFRY);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.belfry.(**)").should().beFreeOfCycles().check(BELFRY);
    }
}
