package org.nexq.internal.engine.command;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nexq.api.Command;
import org.nexq.api.SetupException;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.process.Failure;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.internal.reflect.Invocations;

/** What the annotation and the types of one {@link Command} say about it. */
public final class CommandSignature {
    /** All games of a server share a stock plugin's classes, and so what is read from them. */
    private static final ClassValue<List<CommandSignature>> BY_TYPE = new ClassValue<>() {
        @Override
        protected List<CommandSignature> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                    .flatMap(level -> Stream.of(level.getDeclaredMethods()))
                    .filter(method -> method.isAnnotationPresent(Command.class) && !method.isBridge())
                    .map(CommandSignature::new)
                    .sorted(Comparator.comparing(CommandSignature::name))
                    .toList();
        }
    };

    private final Method source;
    private final String name;
    private final List<CommandParameter> parameters;
    private final String usage;

    private CommandSignature(Method source) {
        this.source = source;
        String given = source.getAnnotation(Command.class).name();
        name = given.isEmpty() ? Spelling.kebab(source.getName()) : given;
        try {
            if (!name.matches("[a-z][a-z0-9-]*")) {
                throw new IllegalArgumentException("a command's name has lower-case letters, digits and hyphens");
            }
            parameters =
                    Stream.of(source.getParameters()).map(CommandParameter::of).toList();
        } catch (IllegalArgumentException e) {
            throw new SetupException(source.getDeclaringClass().getSimpleName() + "." + source.getName() + "(): "
                    + e.getMessage() + ".");
        }
        usage = parameters.stream().map(CommandParameter::usage).collect(Collectors.joining(" "));
        source.setAccessible(true);
    }

    /** Reads the commands of a class, or throws a {@link SetupException} that names the method at fault. */
    public static List<CommandSignature> allOf(Class<?> type) {
        if (BY_TYPE.get(type).isEmpty()) {
            throw new SetupException(type.getSimpleName() + " has no method marked @Command.");
        }
        return BY_TYPE.get(type);
    }

    public String name() {
        return name;
    }

    public String usage() {
        return usage;
    }

    public String help() {
        return source.getAnnotation(Command.class).value();
    }

    /** Runs it, or throws a {@link Failure} if the words do not fit its parameters. */
    public JsonNode run(Object commands, List<String> words) throws Exception {
        Object[] arguments;
        try {
            Map<CommandParameter, String> typed = assign(words);
            arguments =
                    parameters.stream().map(each -> each.value(typed.get(each))).toArray();
        } catch (IllegalArgumentException e) {
            throw Failure.usage(e.getMessage() + ". Usage: " + (name + " " + usage).strip());
        }
        Object result = Invocations.invoke(source, commands, arguments);
        return CommandJson.of(DeclaredType.of(source.getAnnotatedReturnType()), result);
    }

    private Map<CommandParameter, String> assign(List<String> words) {
        Map<CommandParameter, String> typed = new HashMap<>();
        Iterator<CommandParameter> positional =
                parameters.stream().filter(each -> !each.isOption()).iterator();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (!word.matches("(?s)--[a-z][a-z0-9-]*(=.*)?")) {
                if (!positional.hasNext()) {
                    throw new IllegalArgumentException("'" + word + "' is one argument too many");
                }
                typed.put(positional.next(), word);
                continue;
            }
            String[] parts = word.split("=", 2);
            CommandParameter option = parameters.stream()
                    .filter(each -> each.label().equals(parts[0]))
                    .findAny()
                    .orElseThrow(() -> new IllegalArgumentException("There is no option " + parts[0]));
            if (parts.length == 1 && !option.isFlag() && !rest.hasNext()) {
                throw new IllegalArgumentException(word + " needs a value");
            }
            typed.put(option, parts.length == 2 ? parts[1] : option.isFlag() ? "true" : rest.next());
        }
        return typed;
    }
}
