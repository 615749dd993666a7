package org.nexq.model;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The codec's annotations on one use of a type. Each is taken by what it applies to, so that a misplaced one shows. */
final class Marks {
    private final List<Annotation> left = new ArrayList<>();

    static Marks none() {
        return new Marks();
    }

    static Marks on(AnnotatedType type) {
        Marks marks = new Marks();
        marks.add(type);
        // Java reads "@QBuffer byte[]" as an array of annotated bytes.
        if (type instanceof AnnotatedArrayType array) {
            marks.add(array.getAnnotatedGenericComponentType());
        }
        return marks;
    }

    private void add(AnnotatedType type) {
        for (Annotation mark : type.getAnnotations()) {
            if (mark.annotationType().getPackageName().equals(Marks.class.getPackageName())) {
                left.add(mark);
            }
        }
    }

    <A extends Annotation> Optional<A> take(Class<A> kind) {
        for (int i = 0; i < left.size(); i++) {
            if (kind.isInstance(left.get(i))) {
                return Optional.of(kind.cast(left.remove(i)));
            }
        }
        return Optional.empty();
    }

    void requireAllTaken(Class<?> type) {
        if (!left.isEmpty()) {
            boolean container = type == List.class || type == Map.class || type == Optional.class;
            throw new IllegalArgumentException(
                    "@" + left.get(0).annotationType().getSimpleName() + " does not apply to this "
                            + type.getSimpleName() + (container ? "; put it inside the angle brackets" : ""));
        }
    }
}
