package io.belfry.inputs;

import java.io.File;
import java.lang.invoke.MethodHandle;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What Jazzer calls. It loads Belfry and the targets apart, since Jazzer reads every class of its own class path as it
 * starts, and the engines' would fill the heap.
 */
public final class JazzerEntry {
    private static MethodHandle check;

    private JazzerEntry() {}

    /** Takes a target's name, and the folder for its seeds. */
    public static void fuzzerInitialize(String[] args) throws Throwable {
        List<URL> entries = new ArrayList<>();
        for (String entry : System.getProperty("belfry.classpath").split(File.pathSeparator, -1)) {
            entries.add(Path.of(entry).toUri().toURL());
        }
        var loader = new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        check = (MethodHandle) loader.loadClass("io.belfry.inputs.Fuzzing")
                .getMethod("prepare", String.class, Path.class)
                .invoke(null, args[0], Path.of(args[1]));
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        check.invoke(input);
    }
}
