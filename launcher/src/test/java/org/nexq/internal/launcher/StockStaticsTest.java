package org.nexq.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nexq.api.Plugin;

/** A server's games share the classes of stock plugins, so a static field that can change would cross between them. */
class StockStaticsTest {
    @Test
    void stockPluginsKeepNothingOfAGameInStaticFields() throws Exception {
        List<String> changeable = new ArrayList<>();
        for (Class<?> type : stockClasses()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && canChange(field)) {
                    changeable.add(field.getDeclaringClass().getSimpleName() + "." + field.getName());
                }
            }
        }
        assertThat(changeable)
                .as("only the connections to other servers, by address and key")
                .containsExactly("GrpcClient.OPEN");
    }

    static List<Class<?>> stockClasses() throws Exception {
        List<Class<?>> all = new ArrayList<>();
        for (Plugin plugin : ServiceLoader.load(Plugin.class)) {
            for (String name : classesBeside(plugin.getClass())) {
                all.add(Class.forName(name));
            }
        }
        return all;
    }

    private static boolean canChange(Field field) throws IllegalAccessException {
        field.setAccessible(true);
        return !Modifier.isFinal(field.getModifiers())
                || field.getType().isArray()
                || field.get(null)
                        .getClass()
                        .getName()
                        .matches(
                                ".*(Hash|Tree|Linked|Array|Concurrent|Atomic|Cache|ThreadLocal|Synchronized|EnumMap|EnumSet|Adder|Builder|BitSet)[^.]*");
    }

    private static List<String> classesBeside(Class<?> type) throws IOException, URISyntaxException {
        Path source =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (FileSystem jar = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source);
                Stream<Path> files = Files.list((jar == null ? source : jar.getPath("/"))
                        .resolve(type.getPackageName().replace('.', '/')))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(".class"))
                    .map(file -> type.getPackageName() + "." + file.replace(".class", ""))
                    .toList();
        }
    }
}
