package io.belfry.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each JUnit test a {@link TestCluster} of its own, as a parameter of the test and of its {@code @BeforeEach} and
 * {@code @AfterEach} methods, and closes it afterwards. On a method it replaces the class's.
 *
 * <pre>
 * &#64;WithCluster(simulated = true)
 * class PathRepairTest {
 *     &#64;Test
 *     void survivesACrash(TestCluster cluster) { ... }
 * }
 * </pre>
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(ClusterExtension.class)
public @interface WithCluster {
    /** How many members it has. */
    int nodes() default 3;

    /** Whether it runs {@linkplain TestCluster#simulated on a virtual clock}, where no listener may block. */
    boolean simulated() default false;

    /** What decides the order of everything, if it is simulated. */
    long seed() default 1;

    /** Its settings, each as {@code key=value}. */
    String[] settings() default {};
}
