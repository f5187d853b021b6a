import { useQuery } from '@tanstack/react-query';
import { MessageSquare, Star, Trash2 } from 'lucide-react';
import { allPages } from '../../../../src/protocol/all-pages.ts';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import type { SkillReview } from '../../../../src/protocol/popularity.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField, TextArea } from '../../components/form.tsx';
import { Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

const ratings = [5, 4, 3, 2, 1];

export function Reviews({ skill: { name, rating } }: { skill: SkillPage }) {
  const { me } = useSession();
  // All are read, or writing one could replace the member's own from a later page unseen.
  const reviews = useQuery({
    queryKey: ['reviews', name],
    queryFn: () => allPages((query) => api.listReviews({ params: { name }, query })),
  });
  const title =
    rating.average === null ? 'Reviews' : `${rating.average.toFixed(1)} of 5, from ${count(rating.count, 'review')}`;
  return (
    <Loaded query={reviews}>
      {(all) => (
        <Part
          title={title}
          actions={me && <WriteButton name={name} own={all.find(({ author }) => author.id === me.id)} />}
        >
          {all.length === 0 ? (
            <Empty icon={MessageSquare} title="Nobody has reviewed it yet" />
          ) : (
            <ul className="reviews panel">
              {all.map((review) => (
                <Review key={review.author.id} name={name} review={review} />
              ))}
            </ul>
          )}
        </Part>
      )}
    </Loaded>
  );
}

function WriteButton({ name, own }: { name: string; own: SkillReview | undefined }) {
  return (
    <DialogButton
      button={{ children: own ? 'Edit your review' : 'Write a review' }}
      title={`Review ${name}`}
      submit="Save"
      action={({ text }) =>
        api.writeReview({ params: { name }, body: { rating: Number(text('rating')), text: text('text') } })
      }
      done="Saved your review."
    >
      <SelectField
        label="Rating"
        name="rating"
        defaultValue={own?.rating}
        choices={ratings.map((stars): [number, string] => [stars, count(stars, 'star')])}
      />
      <TextArea label="What should others know?" name="text" rows={5} maxLength={4000} defaultValue={own?.text} />
    </DialogButton>
  );
}

function Review({ name, review: { author, rating, text, updatedAt } }: { name: string; review: SkillReview }) {
  const { me, isAdmin } = useSession();
  const whose = author.id === me?.id ? 'your review' : `the review by ${oneLine(author.name)}`;
  return (
    <li>
      <div className="row">
        <strong>
          <Plain text={author.name} />
        </strong>
        <span className="stars" role="img" aria-label={`${rating} of 5`}>
          {ratings.toReversed().map((star) => (
            <Star key={star} className={star <= rating ? 'on' : undefined} />
          ))}
        </span>
        <small>
          <Time at={updatedAt} />
        </small>
        {(isAdmin || author.id === me?.id) && (
          <DialogButton
            button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Delete ${whose}` }}
            title={`Delete ${whose}?`}
            submit="Delete"
            danger
            action={() => api.deleteReview({ params: { name, userId: author.id } })}
            done="Deleted the review."
          />
        )}
      </div>
      <p>
        <Plain text={text} />
      </p>
    </li>
  );
}
